# Shared by the scripts that need a program from conda-forge.
# shellcheck shell=bash

tools=${AUTOMODE_CI_TOOLS:-/opt/automode-ci}
mkdir -p "$tools"

# install NAME SPEC...: puts packages in $tools/NAME, once.
install() {
    [ -e "$tools/$1/.complete" ] && return
    rm -rf "${tools:?}/$1"
    micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "${@:2}"
    touch "$tools/$1/.complete"
}
