"""Task files of WebArena, VisualWebArena and WebArena-Verified."""
