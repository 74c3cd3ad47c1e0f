"""The web app. Only `server`, `tryon_tab` and `api` import Gradio; the browser's half is in `page/`."""
