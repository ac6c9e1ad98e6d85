"""Django's settings. What differs between installations comes from the environment."""

from datetime import timedelta
from pathlib import Path

from config import connections, environment, secrets

_env = environment.read(Path(".env"))
_here = Path(__file__).resolve().parent

# The wheel carries these folders inside this package; a checkout has them beside it.
ASSETS_DIR = _here / "assets" if (_here / "assets").is_dir() else _here.parent
DATA_DIR = secrets.data_dir(_env.get("MAILQUEUE_DATA_DIR") or "data")

DEBUG = environment.flag("DEBUG", _env.get("DEBUG", ""))
SECRET_KEY = _env.get("SECRET_KEY") or secrets.generated(DATA_DIR / "secret-key")
WEBHOOK_SECRETS = secrets.webhook_secrets(
    _env.get("MAILQUEUE_WEBHOOK_SECRET")
    or secrets.generated(DATA_DIR / "webhook-secret", secrets.WEBHOOK_PREFIX)
)
METRICS_TOKEN = _env.get("MAILQUEUE_METRICS_TOKEN") or secrets.generated(DATA_DIR / "metrics-token")
ENCRYPTION_KEY = _env.get("MAILQUEUE_ENCRYPTION_KEY") or secrets.generated(
    DATA_DIR / "encryption-key"
)
EVENTS_SECRET = _env.get("MAILQUEUE_EVENTS_SECRET") or secrets.generated(DATA_DIR / "events-secret")
ALERT_URLS = _env.get("MAILQUEUE_ALERT_URLS", "")
PING_URL = _env.get("MAILQUEUE_PING_URL", "")

DATABASES = {"default": connections.database(_env.get("DATABASE_URL"), DATA_DIR)}
# django-q2 asks for a partial index, which MySQL lacks and a table this small does not need.
SILENCED_SYSTEM_CHECKS = ["models.W037"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MAIL_SERVER = connections.email(_env.get("EMAIL_URL", "smtp://localhost:25"))
EMAIL_URL_IS_SET = "EMAIL_URL" in _env

ALLOWED_HOSTS = (_env.get("ALLOWED_HOSTS") or "localhost,127.0.0.1").replace(",", " ").split()
PUBLIC_URL = _env.get("MAILQUEUE_PUBLIC_URL", "").rstrip("/")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(connections.public_host(PUBLIC_URL))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    # A shop or a monitor on the same machine calls these over loopback.
    SECURE_REDIRECT_EXEMPT = [r"^webhook/$", r"^healthz$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and preloading, are for the owner of the shop's domain to decide.
    SILENCED_SYSTEM_CHECKS += ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "mailqueue",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_q",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
SESSION_ENGINE = "mailqueue.admin.sessions"
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_CLIENT_IP_CALLABLE = "config.proxy.client_address"
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Nothing would ever delete its addresses and browsers.
AXES_DISABLE_ACCESS_LOG = True
AXES_FAILURE_LIMIT = 5
AXES_LOCKOUT_TEMPLATE = "mailqueue/locked_out.html"
# Otherwise staff who keep trying would keep themselves locked out.
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "admin:index"

LANGUAGES = [("cs", "Čeština"), ("en", "English")]
LANGUAGE_CODE = environment.choice(
    "MAILQUEUE_LANGUAGE", _env.get("MAILQUEUE_LANGUAGE") or "en", dict(LANGUAGES)
)
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LOCALE_PATHS = [ASSETS_DIR / "locale"]
TIME_ZONE = "UTC"

Q_CLUSTER = {
    "name": "mailqueue",
    "broker_class": "mailqueue.serving.timetable.Timetable",
    # Stored schedules would need a connection of their own, and stall if the clock is set back.
    "scheduler": False,
    # One for each of the timetable's lanes.
    "workers": 2,
    "queue_limit": 2,
    # A worker is forked anew after each task, which gives its memory back.
    "recycle": 1,
    # Far above any task: a time-out would interrupt a sender that is waiting to commit `sent`.
    "timeout": 24 * 60 * 60,
    "retry": 25 * 60 * 60,
    "save_limit": -1,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
