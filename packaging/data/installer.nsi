; Installs for one user, so it needs no administrator. packaging/windows runs it beside the folder "files".
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
!ifdef DICTIONARY_MB
  SetCompressorDictSize ${DICTIONARY_MB}
!endif

Name "Waggle"
OutFile "waggle-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Waggle"
BrandingText "Waggle ${VERSION}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Waggle"
!define MUI_ICON "files\waggle.ico"
!define MUI_UNICON "files\waggle.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\waggle-window.exe"
!define MUI_COMPONENTSPAGE_NODESC

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_COMPONENTS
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

; Skipping a file would mix two versions.
AllowSkipFiles off

LangString OnPath ${LANG_ENGLISH} "The waggle command in terminals (PATH)"
LangString OnPath ${LANG_GERMAN} "Der Befehl waggle im Terminal (PATH)"
LangString Running ${LANG_ENGLISH} "Waggle is still running. Close it, and try again."
LangString Running ${LANG_GERMAN} "Waggle läuft noch. Bitte schließen und erneut versuchen."

; A running program cannot be opened for writing. This looks at both before either is touched.
!macro WaitUntilClosed
  retry:
  ClearErrors
  ${For} $1 0 1
    StrCpy $2 "$INSTDIR\waggle.exe"
    ${IfThen} $1 = 1 ${|} StrCpy $2 "$INSTDIR\waggle-window.exe" ${|}
    ${If} ${FileExists} $2
      FileOpen $0 $2 a
      FileClose $0
    ${EndIf}
  ${Next}
  ${If} ${Errors}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY retry
    Abort
  ${EndIf}
!macroend

!macro ChangePath HOW
  ExecWait '"$INSTDIR\waggle-window.exe" user-path ${HOW}'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section "Waggle"
  SectionIn RO
  !insertmacro WaitUntilClosed
  SetOutPath "$INSTDIR"
  File /r "files\*"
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

Section /o "$(OnPath)" PathSection
  !insertmacro ChangePath add
SectionEnd

Function .onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/PATH" $1
  ${IfNot} ${Errors}
    SectionSetFlags ${PathSection} ${SF_SELECTED}
  ${EndIf}
FunctionEnd

; Chats and settings stay.
Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro ChangePath remove
  Delete "$INSTDIR\waggle-window.exe"
  Delete "$INSTDIR\waggle.exe"
  Delete "$INSTDIR\msvcp140.dll"
  Delete "$INSTDIR\vcruntime140*.dll"
  Delete "$INSTDIR\pdfium.dll"
  Delete "$INSTDIR\waggle.ico"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir /r "$INSTDIR\licenses"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Waggle.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
