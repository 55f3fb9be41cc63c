"""One reader a provider: raw files to plain tables."""
