name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    env:
      SIGNS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the pinned libraries and NSIS
        run: |
          python -m pip install -r packaging/requirements.txt
          python -m pip install --no-deps .
          choco install nsis --no-progress --yes
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Freeze
        run: pyinstaller --noconfirm packaging/tellmark.spec
      - name: Load the certificate
        if: env.SIGNS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $thumbprint = (Import-PfxCertificate -FilePath $file -CertStoreLocation Cert:\CurrentUser\My -Password $password).Thumbprint
          Remove-Item $file
          (Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\10.*\x64\signtool.exe")[-1].DirectoryName >> $env:GITHUB_PATH
          "SIGN=signtool sign /sha1 $thumbprint /fd sha256 /td sha256 /tr http://timestamp.digicert.com" >> $env:GITHUB_ENV
      - name: Make the installer
        shell: pwsh
        run: python packaging/windows_installer.py dist/Tellmark "--sign=$env:SIGN"
      - name: Install, run the self-test in both programs, and uninstall
        shell: pwsh
        run: |
          function Run($program, $arguments) {
            $status = (Start-Process $program $arguments -NoNewWindow -Wait -PassThru).ExitCode
            if ($status) { throw "$program ended with status $status" }
          }
          # Runners allow long paths. An editor's computer does not.
          Set-ItemProperty HKLM:\SYSTEM\CurrentControlSet\Control\FileSystem LongPathsEnabled 0
          $folder = "$env:LOCALAPPDATA\Programs\Tellmark"
          Run (Get-Item dist\Tellmark-*.exe).FullName /S
          Run "$folder\tellmark.exe" "self-test --pictures pictures"
          Run "$folder\tellmark-window.exe" self-test
          Run "$folder\uninstall-tellmark.exe" /S
          if (Test-Path $folder) { throw "The uninstaller left files in $folder" }
      - uses: actions/upload-artifact@v5
        with:
          name: windows
          if-no-files-found: error
          path: |
            dist/Tellmark-*.exe
            pictures

  mac:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      SIGNS: ${{ secrets.MAC_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the pinned libraries
        run: |
          python -m pip install -r packaging/requirements.txt
          python -m pip install --no-deps .
      - name: Load the certificate
        if: env.SIGNS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MAC_CERTIFICATE }}
          PASSWORD: ${{ secrets.MAC_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db file=$RUNNER_TEMP/certificate.p12 key=$(uuidgen)
          base64 --decode <<< "$CERTIFICATE" > "$file"
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -t 7200 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          security import "$file" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$file"
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" > /dev/null
          security list-keychains -d user -s "$keychain"
          identity=$(security find-identity -v -p codesigning "$keychain" | awk '/Developer ID Application/ {print $2; exit}')
          echo "MAC_SIGNING_IDENTITY=${identity:?The certificate is not a Developer ID Application one}" >> "$GITHUB_ENV"
      - name: Freeze
        run: pyinstaller --noconfirm packaging/tellmark.spec
      - name: Run the self-test in both programs
        run: |
          dist/Tellmark.app/Contents/MacOS/tellmark self-test --pictures pictures
          dist/Tellmark.app/Contents/MacOS/tellmark-window self-test
      - name: Make the disk image
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: packaging/mac_dmg.sh dist/Tellmark.app
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          if-no-files-found: error
          path: |
            dist/Tellmark-*.dmg
            pictures
