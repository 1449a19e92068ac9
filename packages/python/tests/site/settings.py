"""A project with a user model of its own, for the tests of the Django app."""

import os
from pathlib import Path

from drivers import django_database

BASE_DIR = Path.cwd()
DATABASES = {"default": {**django_database(os.environ["SITE_DATABASE"]), "ATOMIC_REQUESTS": True}}
OBLIVIO = {"ON_EVENT": "people.models.note_event"}

SECRET_KEY = "a secret of the tests"
ALLOWED_HOSTS = ["localhost"]
AUTH_USER_MODEL = "people.Person"
AUTHENTICATION_BACKENDS = ["oblivio.django.backends.PasswordBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# No rule can delete these, so only the gate ends them.
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
ROOT_URLCONF = "urls"
LOGIN_URL = "/sign-in/"
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "oblivio.django",
    "people",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "oblivio.django.middleware.GateMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
