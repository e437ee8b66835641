"""The evaluators of WebArena and VisualWebArena. Their quirks are kept, so that scores stay comparable."""
