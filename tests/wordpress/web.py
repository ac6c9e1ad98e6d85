"""The test shop served by nginx and PHP-FPM, and a browser's session with it."""

import getpass
import glob
import html
import re
import subprocess

import pytest
import requests

from tests.support.database_server import SEARCH_PATH
from tests.support.waiting import free_port, is_listening, wait_for
from tests.wordpress.site import HOME, HPOS, ORDERS_LIST, PASSWORD

NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log {folder}/nginx.log;
events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}/body; fastcgi_temp_path {folder}/fastcgi;
    proxy_temp_path {folder}/proxy; scgi_temp_path {folder}/scgi; uwsgi_temp_path {folder}/uwsgi;
    server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }}
}}
"""
TO_PHP = """
    include /etc/nginx/fastcgi_params;
    fastcgi_param SCRIPT_FILENAME {root}$uri;
    fastcgi_param SERVER_NAME shop.example.cz;
    fastcgi_pass 127.0.0.1:{port};
"""
FPM = """
[global]
error_log = {folder}/fpm.log
[shop]
user = {user}
listen = 127.0.0.1:{port}
pm = static
pm.max_children = 3
php_admin_value[opcache.revalidate_freq] = 0
php_admin_value[disable_functions] = "{disabled}"
"""


class Daemon:
    def __init__(self, command, port):
        self.port = port
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_for(lambda: is_listening(port), 30, command[0])

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.terminate()
        self.process.wait()


def program(pattern):
    found = [path for folder in SEARCH_PATH.split(":") for path in glob.glob(f"{folder}/{pattern}")]  # noqa: PTH207
    return found[0] if found else pytest.skip(f"needs {pattern}")


def nginx(folder, location):
    """With nginx's defaults, its limit of 1 MB a request among them."""
    port = free_port()
    config = folder / f"nginx-{port}.conf"
    config.write_text(NGINX.format(folder=folder, port=port, location=location))
    return Daemon([program("nginx"), "-e", folder / "nginx.log", "-c", config], port)


def php_fpm(folder, disabled):
    port = free_port()
    config = folder / "fpm.conf"
    config.write_text(
        FPM.format(folder=folder, port=port, user=getpass.getuser(), disabled=disabled)
    )
    return Daemon([program("php-fpm*"), "-F", "-R", "-y", config], port)


class Web:
    def __init__(self, site, folder, disabled_functions=""):
        self.site, self.folder, self.disabled_functions = site, folder, disabled_functions
        self.session = requests.Session()
        self.session.trust_env = False

    def __enter__(self):
        self.fpm = php_fpm(self.folder, self.disabled_functions)
        self.nginx = nginx(self.folder, TO_PHP.format(root=self.site.root, port=self.fpm.port))
        # As a proxy, the server is reached under the shop's own address.
        self.session.proxies = {"http": f"http://127.0.0.1:{self.nginx.port}"}
        self.log_in("admin")
        return self

    def __exit__(self, *details):
        self.nginx.__exit__()
        self.fpm.__exit__()

    def log_in(self, user):
        self.session.cookies.clear()
        self.post("wp-login.php", {"log": user, "pwd": PASSWORD}, allow_redirects=False)

    def get(self, path, **options):
        return self.session.get(f"{HOME}/{path}", timeout=120, **options)

    def follow(self, url):
        return self.get(url.removeprefix(f"{HOME}/"))

    def post(self, path, data, **options):
        return self.session.post(f"{HOME}/{path}", data, timeout=120, **options)

    def bulk_query(self, orders):
        """What "Change status to completed" submits from the list of orders."""
        key = "id[]" if HPOS == "yes" else "post[]"
        nonce = re.search(r'name="_wpnonce" value="(\w+)"', self.get(ORDERS_LIST).text)[1]
        return {"action": "mark_completed", "_wpnonce": nonce, key: orders}

    def page(self):
        """Tools → Mail queue."""
        return self.get("wp-admin/tools.php?page=mailqueue").text

    def form(self, label):
        """What the first button with this label on the plugin's page submits."""
        forms = re.findall(r"<form .*?</form>", self.page(), re.DOTALL)
        form = next(form for form in forms if f">{label}</button>" in form)
        fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="(\w+)"', form))
        return fields | {"task": re.search(rf'value="(\w+)"[^>]*>{label}<', form)[1]}

    def press(self, label):
        """Returns the text of the page that follows."""
        return text(self.post("wp-admin/admin-post.php", self.form(label)).text)


def text(page):
    return html.unescape(re.sub(r"<script.*?</script>|<[^>]+>", " ", page, flags=re.DOTALL))
