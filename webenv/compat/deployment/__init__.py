"""A user's own copy of the benchmarks' sites: its addresses, logins and containers."""
