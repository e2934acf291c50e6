@echo off
rem The packaged app's command on Windows. Opens the window or, given arguments, runs a command.
setlocal
if "%~1"=="" goto window
if "%~1"=="--env" if "%~3"=="" (set "FOOTNOTE_ENV=%~f2" & goto window)
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Footnote.exe" "%~dp0..\app.asar\out\main\cli.js" %*
exit /b %errorlevel%

:window
set ELECTRON_RUN_AS_NODE=
start "" "%~dp0..\..\Footnote.exe"
