"""The age at which words are learnt: word lists, the look-up, and the metrics that rest on them."""
