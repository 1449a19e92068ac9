"""Settings for a trial on this machine."""

import os
from pathlib import Path

BASE_DIR = Path(__file__).resolve().parent.parent
OBLIVIO = {"ON_EVENT": "accounts.mail.on_event"}

SECRET_KEY = os.environ.get("DJANGO_SECRET_KEY", "")
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
SITE_URL = "http://127.0.0.1:8000"
ROOT_URLCONF = "config.urls"
TIME_ZONE = "UTC"
AUTHENTICATION_BACKENDS = ["oblivio.django.backends.PasswordBackend"]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "account"
EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    # First, so that its templates replace the app's.
    "accounts",
    "oblivio.django",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "oblivio.django.middleware.GateMiddleware",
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
        "NAME": BASE_DIR / "app.db",
        # Oblivio writes here too. A transaction that began by reading would fail, not wait.
        "OPTIONS": {"transaction_mode": "IMMEDIATE"},
    }
}
