; Tauri takes the program that has the package's name for a main one, and its installer packs only the first of those.

!macro NSIS_HOOK_POSTINSTALL
  !searchreplace COMMAND_LINE "${MAINBINARYSRCPATH}" "skillyard-app.exe" "skillyard.exe"
  File "/oname=$INSTDIR\skillyard.exe" "${COMMAND_LINE}"
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  Delete "$INSTDIR\skillyard.exe"
!macroend
