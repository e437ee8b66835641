"""PAL on the web: the model writes programs, and they drive the browser. Start at agent.py."""
