"""The web app. Only `server`, `tabs` and `api` import Gradio; the browser's half is in `page/`."""
