"""Django's admin over 230 groups and 230 users, with everyone logged in."""

import django
from django.conf import settings
from serving import INVOICES

urlpatterns = []


def logged_in(respond):
    def middleware(request):
        from django.contrib.auth.models import User

        request.user = User.objects.get(username="clerk")
        return respond(request)

    return middleware


def start(themes):
    """Returns the WSGI application."""
    contrib = [f"django.contrib.{name}" for name in ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]]
    processors = ["template.context_processors.request", "contrib.auth.context_processors.auth", "contrib.messages.context_processors.messages"]
    middleware = ["sessions.middleware.SessionMiddleware", "auth.middleware.AuthenticationMiddleware", "messages.middleware.MessageMiddleware"]
    settings.configure(
        DEBUG=True,
        SECRET_KEY="for this test only",
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}},
        INSTALLED_APPS=themes + contrib,
        MIDDLEWARE=[f"django.contrib.{name}" for name in middleware] + [f"{__name__}.logged_in"],
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True,
                    "OPTIONS": {"context_processors": [f"django.{name}" for name in processors]}}],
        SIMPLEUI_STATIC_OFFLINE=True,
        SIMPLEUI_HOME_INFO=False,
        SIMPLEUI_ANALYSIS=False,
    )
    django.setup()

    from django.contrib import admin
    from django.contrib.auth.models import Group, User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    User.objects.create_superuser("clerk", first_name="Clerk")
    User.objects.bulk_create(User(username=number, first_name=supplier) for number, supplier, _ in INVOICES)
    Group.objects.bulk_create(Group(name=number) for number, _, _ in INVOICES)
    return StaticFilesHandler(get_wsgi_application())


def users():
    from django.contrib.auth.models import User

    return User.objects.order_by("username").values_list("username", "first_name")


def groups():
    from django.contrib.auth.models import Group

    return Group.objects.order_by("name").values_list("name")
