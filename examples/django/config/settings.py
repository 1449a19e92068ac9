"""Settings for a trial on this machine."""

import os
from pathlib import Path

OBLIVIO_URL = os.environ.get("OBLIVIO_URL", "http://127.0.0.1:8080")
OBLIVIO_API_KEY = os.environ.get("OBLIVIO_API_KEY", "")
OBLIVIO_WEBHOOK_SECRET = os.environ.get("OBLIVIO_WEBHOOK_SECRET", "")

SECRET_KEY = os.environ.get("DJANGO_SECRET_KEY", "")
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
SITE_URL = "http://127.0.0.1:8000"
ROOT_URLCONF = "config.urls"
TIME_ZONE = "UTC"
AUTHENTICATION_BACKENDS = ["accounts.sign_in.PasswordBackend"]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "account"
EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "accounts",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.gate.GateMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": Path(__file__).resolve().parent.parent / "app.db",
        # Oblivio writes here too. A transaction that began by reading would fail, not wait.
        "OPTIONS": {"transaction_mode": "IMMEDIATE"},
    }
}
