"""Templates for the forum. `records`, `rankings`, `steps` and `checks` also serve templates that span sites."""
