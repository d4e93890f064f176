name: project-lock pre-flight
description: Fails when someone else holds a task lock or a checkout, or when that cannot be found out.
branding:
  icon: lock
  color: gray-dark
inputs:
  tasks:
    description: Task ids, separated by commas or white space.
    default: ""
  paths:
    description: Checkouts on this runner, one per line. With neither tasks nor paths, the working directory is checked.
    default: ""
  wait:
    description: How long to wait for everything to be clear, such as 10m. By default the step does not wait.
    default: ""
  email:
    description: Reservations made under this email count as the job's own.
    default: ""
  remote:
    description: The Git remote that holds task locks. The default is origin.
    default: ""
  working-directory:
    description: A directory in the checked-out repository.
    default: "."
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs arrive as variables, so that none of them is ever read as shell text.
      env:
        PREFLIGHT_TASKS: ${{ inputs.tasks }}
        PREFLIGHT_PATHS: ${{ inputs.paths }}
        PREFLIGHT_WAIT: ${{ inputs.wait }}
        PREFLIGHT_EMAIL: ${{ inputs.email }}
        PREFLIGHT_REMOTE: ${{ inputs.remote }}
      run: |
        args=(preflight)
        if [[ -n $PREFLIGHT_TASKS ]]; then args+=("--task=$PREFLIGHT_TASKS"); fi
        if [[ -n $PREFLIGHT_WAIT ]]; then args+=("--wait=$PREFLIGHT_WAIT"); fi
        if [[ -n $PREFLIGHT_EMAIL ]]; then args+=("--email=$PREFLIGHT_EMAIL"); fi
        if [[ -n $PREFLIGHT_REMOTE ]]; then args+=("--remote=$PREFLIGHT_REMOTE"); fi
        args+=(--)
        while read -r path; do
          if [[ -n $path ]]; then args+=("$path"); fi
        done <<< "${PREFLIGHT_PATHS//$'\r'/}"
        npx -y deno@2.9.6 run --quiet --allow-all --config "$GITHUB_ACTION_PATH/deno.json" \
          "$GITHUB_ACTION_PATH/cli.ts" "${args[@]}"
