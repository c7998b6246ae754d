"""The webhook's HTTPS edge: Flask on gunicorn, with its logs and metrics."""

from upgradegate._server.http.server import run_webhook
