; The per-user Windows installer. windows_installer.py runs this, and writes the file BUILD names.
!include "${BUILD}"
!include LogicLib.nsh
!include MUI2.nsh

Unicode true
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode  ; runs in a Wine without 32-bit support
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 64  ; the two programs are nearly the same, and this stores them once
RequestExecutionLevel user
ManifestDPIAware true
Name Tellmark
BrandingText "Tellmark ${VERSION}"
OutFile "${OUTPUT}"

!define WINDOW "$INSTDIR\tellmark-window.exe"
!define CLASSES "Software\Classes"
!define FILE_TYPE "Tellmark.Campaign"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tellmark"
InstallDir "$LOCALAPPDATA\Programs\Tellmark"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

VIProductVersion "${VERSION_NUMBERS}"
VIAddVersionKey ProductName Tellmark
VIAddVersionKey FileDescription "Tellmark installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "GNU Affero General Public License, version 3"

!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_WELCOMEPAGE_TEXT "This installs Tellmark ${VERSION} for you alone, and needs no administrator.$\n$\nTellmark is free software under the GNU Affero General Public License, version 3, and comes with no warranty."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your campaigns, review copies and reports stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Tellmark is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort "Nothing was changed."
  ${Loop}
!macroend

!macro RequireAllClosed
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\tellmark.exe"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RequireAllClosed
  ${If} ${FileExists} "$INSTDIR\uninstall-tellmark.exe"  ; an old library must not outlive its version
    ExecWait '"$INSTDIR\uninstall-tellmark.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall-tellmark.exe"
  !insertmacro InstallFiles
  SetOutPath "$DOCUMENTS"  ; the shortcut's working folder
  CreateShortcut "$SMPROGRAMS\Tellmark.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.tellmark" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Tellmark campaign"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${ENTRY}" DisplayName Tellmark
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall-tellmark.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall-tellmark.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

; Files go by name and folders only when empty, so a campaign saved among them survives.
Section Uninstall
  !insertmacro RequireAllClosed
  !insertmacro RemoveFiles
  Delete "$INSTDIR\uninstall-tellmark.exe"
  SetOutPath "$TEMP"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Tellmark.lnk"

  ReadRegStr $0 HKCU "${CLASSES}\.tellmark" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegValue HKCU "${CLASSES}\.tellmark" ""
    DeleteRegKey /ifempty HKCU "${CLASSES}\.tellmark"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro AnnounceFileTypes
SectionEnd
