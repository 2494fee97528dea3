"""How the core is compiled."""
