"""Django's own admin, with 2,000 users who are not staff. Usage: admin_site.py FOLDER PORT"""

import json
import sys
from pathlib import Path

import django
from django.conf import settings

folder, port = Path(sys.argv[1]), int(sys.argv[2])
contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
processors = ["template.context_processors.request", "contrib.auth.context_processors.auth", "contrib.messages.context_processors.messages"]
middleware = ["contrib.sessions.middleware.SessionMiddleware", "middleware.csrf.CsrfViewMiddleware",
              "contrib.auth.middleware.AuthenticationMiddleware", "contrib.messages.middleware.MessageMiddleware"]
settings.configure(
    DEBUG=True,
    SECRET_KEY="for this test only",
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    SESSION_EXPIRE_AT_BROWSER_CLOSE=True,
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db.sqlite3"}},
    INSTALLED_APPS=[f"django.contrib.{name}" for name in contrib],
    MIDDLEWARE=[f"django.{name}" for name in middleware],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True,
                "OPTIONS": {"context_processors": [f"django.{name}" for name in processors]}}],
)
django.setup()

from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.urls import path

urlpatterns = [path("admin/", admin.site.urls)]
call_command("migrate", verbosity=0)
User.objects.create_superuser("clerk", password="a long password")
User.objects.bulk_create(
    User(username=f"{at:08}", email=f"user{at}@example.test", first_name=f"名{at % 97}", last_name=f'a,"{at % 13}"', is_staff=at % 21 == 0)
    for at in range(2100)
)
rows = User.objects.filter(is_staff=False).order_by("username").values_list("username", "email", "first_name", "last_name")
(folder / "users.json").write_text(json.dumps(list(rows)))
run("127.0.0.1", port, StaticFilesHandler(get_wsgi_application()), threading=True, on_bind=lambda _: print("ready", flush=True))
