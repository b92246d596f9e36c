"""The default method: small edits, each checked for age, grammar and meaning."""
