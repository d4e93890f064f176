name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: The tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: npx -y deno@2.9.6 task compile
      - run: npx -y deno@2.9.6 task bundle
      - run: cp ../project-lock.js ../../NOTICE . && sha256sum project-lock.js >> SHA256SUMS
        working-directory: dist/bin
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: dist/bin

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, file: project-lock-linux-x64 }
          - { os: ubuntu-24.04-arm, file: project-lock-linux-arm64 }
          - { os: macos-15-intel, file: project-lock-macos-x64 }
          - { os: macos-latest, file: project-lock-macos-arm64 }
          - { os: windows-latest, file: project-lock-windows-x64.exe }
          - { os: windows-11-arm, file: project-lock-windows-arm64.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: dist/bin
      - run: chmod +x "$PROGRAM" && bash scripts/smoke.sh "$PROGRAM"
        shell: bash
        env:
          PROGRAM: dist/bin/${{ matrix.file }}

  jsr:
    needs: [test, smoke]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npx -y deno@2.9.6 publish

  npm:
    needs: [test, smoke]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # npm checks provenance against this field.
      - run: npm pkg set repository.type=git repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish --provenance --access public
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

  github:
    needs: [test, smoke]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
