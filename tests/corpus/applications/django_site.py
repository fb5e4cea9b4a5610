"""Django's admin as it comes."""

from django_admin import groups, start, users
from serving import case, serve

serve(start([]), [
    case("users", "/admin/auth/user/", ["Username", "First name"], users()),
    case("from-page-2", "/admin/auth/user/?p=2", ["Username", "First name"], users()),
    case("default-list", "/admin/auth/group/", ["Group"], groups()),
])
