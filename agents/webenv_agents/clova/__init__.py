"""CLOVA (Gao et al., 2024): infer, reflect on a failure, and learn. Start at agent.py or method.py."""
