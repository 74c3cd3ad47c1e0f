"""The web app. `page/` is its Gradio layout; the other folders do each tab's work, without Gradio."""
