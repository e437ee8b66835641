"""What all sites share."""
