"""What the methods for verb expressions share: profiles, roles, citation and matching."""
