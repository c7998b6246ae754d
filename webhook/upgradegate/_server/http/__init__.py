"""The webhook's HTTPS edge: Flask on gunicorn, with its logs and metrics."""
