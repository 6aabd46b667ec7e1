; The Windows installer. Needs -DVERSION, -DAPP (the built folder), -DICON and -DOUTPUT.
;
; It installs for the current user and needs no administrator. Options:
;   /S          silent
;   /ALLUSERS   into Program Files, for everyone; start it as an administrator
;   /D=FOLDER   last on the line, without quotes

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include x64.nsh

!define TITLE "Network Playground"
!define WINDOWED "Network Playground.exe"
!define CONSOLE "network-playground.exe"
!define DOCUMENT "NetworkPlayground.Document"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\NetworkPlayground"

Name "${TITLE}"
OutFile "${OUTPUT}"
BrandingText "${TITLE} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${TITLE}"
VIAddVersionKey FileDescription "${TITLE} installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Network Playground authors"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOWED}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse MESSAGE
    MessageBox MB_ICONSTOP "${MESSAGE}" /SD IDOK
    SetErrorLevel 2
    Quit
!macroend

!macro ForAllUsers
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != "Admin"
        !insertmacro Refuse "Only an administrator can change ${TITLE} for all users."
    ${EndIf}
    SetShellVarContext all
!macroend

!macro RefuseWhileRunning PROGRAM
    ${If} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a ; Windows lets nobody write to a running program.
        ${If} ${Errors}
            !insertmacro Refuse "${TITLE} is open, or you may not change its folder. Close it and try again."
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

; Only the app's own files go, so documents that were saved beside it stay.
!macro RemoveProgram
    !insertmacro RefuseWhileRunning "${WINDOWED}"
    !insertmacro RefuseWhileRunning "${CONSOLE}"
    ${If} ${FileExists} "$INSTDIR\_internal\playground\*.*"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "$INSTDIR\${WINDOWED}"
    Delete "$INSTDIR\${CONSOLE}"
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
        !insertmacro Refuse "${TITLE} needs 64-bit Windows."
    ${EndIf}
    SetRegView 64
    StrCpy $R0 "$LOCALAPPDATA\Programs"
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/ALLUSERS" $1
    ${IfNot} ${Errors}
        !insertmacro ForAllUsers
        StrCpy $R0 "$PROGRAMFILES64"
    ${EndIf}
    ${If} $INSTDIR == ""
        ReadRegStr $INSTDIR SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${EndIf}
    ${If} $INSTDIR == ""
        StrCpy $INSTDIR "$R0\${TITLE}"
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram ; An older version's libraries must not mix with these.
    ${If} ${FileExists} "$INSTDIR\_internal\*.*"
        !insertmacro Refuse "$INSTDIR holds another program. Choose a folder of its own for ${TITLE}."
    ${EndIf}
    ClearErrors
    SetOutPath "$INSTDIR"
    File /r "${APP}\*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    ${If} ${Errors}
        !insertmacro Refuse "Could not write to $INSTDIR. The disk may be full, or the folder read-only."
    ${EndIf}
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\${TITLE}.lnk" "$INSTDIR\${WINDOWED}"

    WriteRegStr SHCTX "Software\Classes\.playground" "" "${DOCUMENT}"
    WriteRegStr SHCTX "Software\Classes\${DOCUMENT}" "" "${TITLE} document"
    WriteRegStr SHCTX "Software\Classes\${DOCUMENT}\DefaultIcon" "" "$INSTDIR\${WINDOWED},0"
    WriteRegStr SHCTX "Software\Classes\${DOCUMENT}\shell\open\command" "" '"$INSTDIR\${WINDOWED}" "%1"'
    ${RefreshShellIcons}

    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "${TITLE}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\${WINDOWED}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" Publisher "The Network Playground authors"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Function un.onInit
    SetRegView 64
    ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        !insertmacro ForAllUsers
    ${EndIf}
FunctionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\${TITLE}.lnk"

    ReadRegStr $0 SHCTX "Software\Classes\.playground" ""
    ${If} $0 == "${DOCUMENT}"
        DeleteRegKey SHCTX "Software\Classes\.playground"
    ${EndIf}
    DeleteRegKey SHCTX "Software\Classes\${DOCUMENT}"
    DeleteRegKey SHCTX "${UNINSTALL_KEY}"
    ${RefreshShellIcons}
SectionEnd
