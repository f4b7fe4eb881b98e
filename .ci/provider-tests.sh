# Shared by the scripts that test the providers: installs a server and a small model once, and runs the tests.
# shellcheck shell=bash

source .ci/tools.sh
model=$tools/smollm2-135m.gguf
scratch=$(mktemp -d)
server=
trap 'if [ -n "$server" ]; then kill "$server" 2>/dev/null && wait "$server" || true; fi; rm -rf "$scratch"' EXIT

install_model() {
    [ -e "$model" ] && return
    python3 -m venv "$scratch/venv"
    "$scratch/venv/bin/pip" install --quiet gguf huggingface_hub numpy
    "$scratch/venv/bin/python" "${AUTOMODE_CI_SHARED:-../shared}/tools/local-model" \
        HuggingFaceTB/SmolLM2-135M-Instruct "$model.part"
    mv "$model.part" "$model"
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# serve URL COMMAND...: starts a server and waits until URL answers.
serve() {
    local url=$1
    shift
    "$@" >"$scratch/server.log" 2>&1 &
    server=$!
    for _ in $(seq 240); do
        curl --silent --fail --noproxy '*' --output /dev/null "$url" && return
        kill -0 "$server" 2>/dev/null || break
        sleep 0.5
    done
    cat "$scratch/server.log" >&2
    echo "the server did not start" >&2
    return 1
}

# run_tests MODULE: runs the classifier's ignored tests in that module.
run_tests() {
    "${CARGO:-cargo}" test --package automode-classifier --all-features --test it -- \
        --ignored --nocapture --test-threads 1 "$1::" | tee "$scratch/tests.log"
    grep --quiet 'test result: ok. [1-9]' "$scratch/tests.log"
}
