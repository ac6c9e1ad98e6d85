"""A shared host on loopback: Exim takes mail and bounces it into an inbox that Dovecot serves."""

import grp
import mailbox
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import trustme

from tests.support.database_server import SEARCH_PATH
from tests.support.exim import AS_OWNER, OWNER
from tests.support.waiting import free_port, is_listening, wait_for

USER, PASSWORD = "shop@example.cz", "tajné heslo"
DISCARDED = (
    "Domain example.cz has exceeded the max emails per hour (5/5 (100%)) allowed."
    " Message discarded."
)

# No router leads off this machine.
EXIM = """
exim_user = {uid}
exim_group = {gid}
primary_hostname = host.example.cz
spool_directory = {folder}/spool
log_file_path = {folder}/exim-%s.log
pid_file_path = {folder}/exim.pid
local_interfaces = 127.0.0.1.{smtp_port}
keep_environment =
host_lookup =
tls_advertise_hosts =
acl_smtp_rcpt = accept
delay_warning = 1s
begin routers
shop:
  driver = accept
  local_parts = shop
  transport = inbox
refusals:
  driver = redirect
  allow_fail
  allow_defer
  data = ${{lookup{{$local_part}}lsearch{{{folder}/aliases}}}}
others:
  driver = accept
  transport = delivered
begin transports
inbox:
  driver = appendfile
  directory = {folder}/inbox
  maildir_format
  return_path_add
delivered:
  driver = appendfile
  directory = {folder}/delivered
  maildir_format
begin retry
* * F,1d,1h
"""
DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/dovecot.log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
auth_verbose = yes
mail_location = maildir:{folder}/inbox
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={folder}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap_port}
  }}
  inet_listener imaps {{
    port = {imaps_port}
  }}
}}
"""


def stop(process):
    process.terminate()
    process.wait()


class Host:
    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="host-"))
        self.smtp_port, self.imap_port, self.imaps_port = ports = [free_port() for _ in range(3)]
        values = vars(self) | {"uid": OWNER.pw_uid, "gid": OWNER.pw_gid, "user": OWNER.pw_name}
        values["group"] = grp.getgrgid(OWNER.pw_gid).gr_name
        (self.folder / "exim.conf").write_text(EXIM.format(**values))
        (self.folder / "dovecot.conf").write_text(DOVECOT.format(**values))
        (self.folder / "passwords").write_text(
            f"{USER}:{{PLAIN}}{PASSWORD}\nplain:{{PLAIN}}secret\n"
        )
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.folder / "ca.pem")
        certificate = authority.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        self.inbox = mailbox.Maildir(self.folder / "inbox")
        self.answer()
        self.own(self.folder, *self.folder.rglob("*"))
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, self.folder, ignore_errors=True)
            stack.callback(stop, self.exim("-bdf", "-odi"))
            stack.callback(stop, self.start("dovecot", "-F", "-c", "dovecot.conf"))
            wait_for(lambda: all(map(is_listening, ports)), what="Exim and Dovecot")
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *details):
        self.stack.close()

    def own(self, *paths):
        for path in paths:
            os.chown(path, OWNER.pw_uid, OWNER.pw_gid)

    def start(self, program, *arguments):
        command = [shutil.which(program, path=SEARCH_PATH), *arguments]
        with (self.folder / "stderr").open("a") as log:
            return subprocess.Popen(command, cwd=self.folder, stderr=log, **AS_OWNER)

    def exim(self, *arguments):
        return self.start("exim4", "-C", self.folder / "exim.conf", *arguments)

    def answer(self, **by_local_part):
        """What Exim does with mail that it has accepted, such as `jana=":fail: No such user"`."""
        lines = (f"{name}: {action}\n" for name, action in by_local_part.items())
        (self.folder / "aliases").write_text("".join(lines))

    def put(self, message):
        self.own(self.folder / "inbox" / "new" / self.inbox.add(message))

    def empty(self):
        self.inbox.clear()
        shutil.rmtree(self.folder / "delivered", ignore_errors=True)
        shutil.rmtree(self.folder / "spool" / "input", ignore_errors=True)
        shutil.rmtree(self.folder / "spool" / "db", ignore_errors=True)
        self.answer()

    def bounces(self, count=1):
        wait_for(lambda: len(self.inbox) >= count, what=f"{count} bounces")
        return [self.inbox.get_bytes(key) for key in self.inbox.iterkeys()]

    def delivered(self):
        return wait_for(lambda: list(self.folder.glob("delivered/new/*")), what="a delivery")

    @property
    def url(self):
        return f"imap://plain:secret@127.0.0.1:{self.imap_port}"

    @property
    def log(self):
        return (self.folder / "dovecot.log").read_text()
