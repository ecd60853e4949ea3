; Installs for one user, so it needs no administrator. packaging/windows runs it beside the files that it names.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

Name "Waggle"
OutFile "waggle-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Waggle"
BrandingText "Waggle ${VERSION}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Waggle"
!define MUI_ICON "waggle.ico"
!define MUI_UNICON "waggle.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\waggle-window.exe"

!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE German

VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "Waggle"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "Waggle installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Waggle contributors"

; A running Waggle locks its files. Skipping one would mix two versions.
AllowSkipFiles off

Section
  SetOutPath "$INSTDIR\licenses"
  File /r "licenses\*"
  SetOutPath "$INSTDIR"
  File waggle.exe waggle-window.exe pdfium.dll waggle.ico LICENSE.txt
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Waggle.lnk" "$INSTDIR\waggle-window.exe" "" "$INSTDIR\waggle.ico"

  WriteRegStr HKCU "${ENTRY}" DisplayName "Waggle"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\waggle.ico"
  WriteRegStr HKCU "${ENTRY}" Publisher "The Waggle project"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

LangString Running ${LANG_ENGLISH} "Waggle is still running. Close it, and try again."
LangString Running ${LANG_GERMAN} "Waggle läuft noch. Bitte schließen und erneut versuchen."

; Chats and settings stay.
Section Uninstall
  retry:
  ClearErrors
  Delete "$INSTDIR\waggle-window.exe"
  Delete "$INSTDIR\waggle.exe"
  IfErrors 0 closed
  MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY retry
  Abort

  closed:
  Delete "$INSTDIR\pdfium.dll"
  Delete "$INSTDIR\waggle.ico"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir /r "$INSTDIR\licenses"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Waggle.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
