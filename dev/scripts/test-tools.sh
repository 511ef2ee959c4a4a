# The programs that only tests use. As in set-up.sh, `set_up <step>...` fetches those that are missing into .tools/.
source "$(dirname "${BASH_SOURCE[0]}")/set-up.sh"

# Whether the folder, or else PATH, has every one of the programs after it.
has_in() {
  local program
  for program in "${@:2}"; do PATH="$1:$PATH" has "$program" || return 1; done
}

# Usage: conda_packages <folder> <package>...
conda_packages() {
  has micromamba || missing "micromamba (or ${*:2})"
  echo "Fetching ${*:2} into $1 ..."
  micromamba create -y -q -p "$1" --override-channels -c conda-forge "${@:2}"
}

# Usage: debian_packages <folder> <suite, or '' for this machine's> <package>...
# Name the package that holds the program last, so that a fetch that was cut short starts again.
debian_packages() {
  local package
  has apt-get || missing "${*: -1}"
  for package in "${@:3}"; do "$root/dev/scripts/unpack-deb.sh" "$package" "$1" "$2"; done
}

need_databases() {
  local folder="$tools/databases"
  # Under root PostgreSQL runs as another user, who may not be able to enter this checkout.
  [ "$(id -u)" != 0 ] || folder=/var/cache/opsgate-databases
  has_in "$folder/bin" initdb postgres mysqld || conda_packages "$folder" postgresql mysql-server
  has_in "$tools/mariadb/usr/bin" mariadb-install-db ||
    debian_packages "$tools/mariadb" '' libaio1 liburing2 libnuma1 mariadb-{client-core,server-core,server}
}

need_pgbouncer() {
  local folder="$tools/pgbouncer" unpacked
  mkdir -p "$folder"
  if has_in "$folder" pgbouncer; then return; fi
  unpacked="$(mktemp -d)"
  # Of the libraries that it needs, these are the ones that a machine may lack.
  debian_packages "$unpacked" bookworm libc-ares2 libevent-2.1-7 pgbouncer
  cp -P "$unpacked"/usr/lib/*/lib*.so.* "$unpacked/usr/sbin/pgbouncer" "$folder"
  rm -r "$unpacked"
}

need_prometheus() {
  has_in "$tools/prometheus/usr/bin" prometheus promtool || debian_packages "$tools/prometheus" '' prometheus
}

# Debian's build reads its templates from a fixed path under /usr, and exits without them. Installing it would start a
# system service, so the unpacked copy gets a relative path of the same length, and is run from its own folder.
need_alertmanager() {
  local folder="$tools/alertmanager"
  if has_in "$folder" alertmanager; then return; fi
  debian_packages "$folder" '' prometheus-alertmanager
  LC_ALL=C sed -i 's|/usr/share/prometheus/alertmanager|usr//share/prometheus/alertmanager|g' "$folder/usr/bin/prometheus-alertmanager"
  mv "$folder/usr/bin/prometheus-alertmanager" "$folder/alertmanager"
}

# The tests use only `docker-compose config`, which needs no Docker engine.
need_compose() {
  has_in "$tools/compose/bin" docker-compose || conda_packages "$tools/compose" docker-compose
}

# Grafana's command line for Loki, which must be able to read the audit log.
need_logcli() {
  has_in "$tools/logcli/bin" logcli || conda_packages "$tools/logcli" loki-logcli
  OPSGATE_LOGCLI="$(PATH="$tools/logcli/bin:$PATH" command -v logcli)"
  export OPSGATE_LOGCLI
}

# With a library that gives it a hosts file of its own. Where there is no apt-get, the proxy's tests are skipped.
need_tinyproxy() {
  has apt-get || return 0
  export OPSGATE_TINYPROXY="$tools/tinyproxy"
  [ -x "$OPSGATE_TINYPROXY/usr/bin/tinyproxy" ] || debian_packages "$OPSGATE_TINYPROXY" '' libnss-wrapper tinyproxy-bin
}

# NATS 2.9, whose data a current server must open. Where there is no apt-get, that test is skipped.
need_oldest_nats() {
  has apt-get || return 0
  export OPSGATE_OLDEST_NATS="$tools/nats/usr/sbin/nats-server"
  [ -x "$OPSGATE_OLDEST_NATS" ] || debian_packages "$tools/nats" bookworm nats-server
}

# Redis 7.0, the oldest that opsgate supports. The walls between the services are then tested on it.
need_oldest_redis() {
  export OPSGATE_OLDEST_REDIS="$tools/redis-7.0/bin"
  [ -x "$OPSGATE_OLDEST_REDIS/redis-server" ] || conda_packages "$tools/redis-7.0" redis-server=7.0
}
