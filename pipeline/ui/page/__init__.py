"""The Gradio page: a file for each tab. Nothing here imports torch, so the page opens while that loads."""
