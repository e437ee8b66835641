"""Other tools' agents, actions, task files and deployments. The engine reaches this layer only by entry point."""
