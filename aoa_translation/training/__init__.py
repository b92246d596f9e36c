"""Training: a LoRA adapter for the paper's loop, or a post-editor."""
