"""Django's admin under django-simpleui, which shows each list in a frame."""

from django_admin import start, users
from serving import case, serve

serve(start(["simpleui"]), [
    case("users", "/admin/", ["Username", "First name"], users(), [{"op": "click", "text": "Users"}]),
])
