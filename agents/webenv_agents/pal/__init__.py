"""PAL on the web: the model writes one program for the goal, and the program drives the browser. Start at agent.py."""
