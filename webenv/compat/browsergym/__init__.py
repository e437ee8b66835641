"""BrowserGym's action calls, and agents that were written for its observations."""
