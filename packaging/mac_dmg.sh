#!/bin/bash
# Packs PyInstaller's app into a disk image beside it:  packaging/mac_dmg.sh dist/Tellmark.app
# Signs the image if MAC_SIGNING_IDENTITY is set, and notarises it if APPLE_ID, APPLE_TEAM_ID and
# APPLE_APP_PASSWORD are set too.
set -euo pipefail
app=$1
version=$(plutil -extract CFBundleShortVersionString raw "$app/Contents/Info.plist")
image=$(dirname "$app")/Tellmark-$version-mac-$(uname -m).dmg
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

codesign --verify --deep --strict "$app"
ditto "$app" "$stage/Tellmark.app"
cp "$app/Contents/Resources/LICENCES.txt" "$stage"
ln -s /Applications "$stage/Applications"
chmod 755 "$stage"
hdiutil create -volname Tellmark -srcfolder "$stage" -format ULMO -ov "$image"

if [[ -n ${MAC_SIGNING_IDENTITY:-} ]]; then
    codesign --sign "$MAC_SIGNING_IDENTITY" --timestamp "$image"
    if [[ -n ${APPLE_ID:-} ]]; then
        xcrun notarytool submit "$image" --wait \
            --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
        xcrun stapler staple "$image" # fails unless Apple accepted it
    fi
fi
