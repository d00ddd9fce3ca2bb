version: "2"

linters:
  enable: [copyloopvar, depguard, errorlint, misspell, nilerr, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allow-types-before: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disable-stuttering-check]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming
    # The layers of docs/architecture.md: each imports only from those below it.
    depguard:
      rules:
        ranks-do-not-link-the-bridge:
          files: ["**/mpi/**", "**/gpu/**", "**/blas/**", "**/internal/**", "!**/bridge/**", "!**/launcher/**", "!**/cmd/**", "!**/libmpi/**", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/bridge
            - pkg: github.com/gompirun/gompi/launcher
            - pkg: github.com/quic-go/quic-go
        below-mpi:
          files: ["**/blas/*.go", "**/internal/**", "!**/mpi/**", "!**/pblas/**", "!**/gpu/**", "!**/cmd/**", "!**/libmpi/**", "!**/examples/**", "!**/test/**", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/mpi
            - pkg: github.com/gompirun/gompi/gpu
        collectives-see-only-peers:
          files: ["**/collectives/**", "**/internal/algorithm/**", "**/internal/schedule/**", "**/internal/agreement/**", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/internal/engine
            - pkg: github.com/gompirun/gompi/internal/comm
        the-engine-is-below-communicators:
          files: ["**/internal/engine/**", "**/internal/transport/**", "**/internal/boot/**", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/internal/comm
        the-bridge-knows-no-ranks:
          files: ["**/bridge/**", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/launcher
            - pkg: github.com/gompirun/gompi/internal/engine
        mpi-is-below-its-users:
          files: ["**/mpi/*.go", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/gpu
            - pkg: github.com/gompirun/gompi/blas
        tasks-use-the-public-api:
          files: ["**/mpi/tasks/**", "!**/mpi/tasks/program/**", "!$test"]
          deny:
            - pkg: github.com/gompirun/gompi/internal

formatters:
  enable: [gofmt]
