@echo off
rem Written by silly-memory. It always exits 0, because an agent takes other codes as a reason to stop.
setlocal DisableDelayedExpansion
if not "%~1"=="guard" goto :start
set "silly_home={{batch_command}}\..\.."
if defined SILLY_MEMORY_HOME set "silly_home=%SILLY_MEMORY_HOME%"
if "%silly_home:~0,1%"=="~" goto :start
if not exist "%silly_home%\guards\*.commands" goto :give_up
:start
set "silly_python={{batch_python}}"
if exist "%silly_python%" goto :found
for %%p in (python.exe) do set "silly_python=%%~$PATH:p"
:found
"%silly_python%" -I -S "{{batch_command}}" hook --tool {{tool}} 2>nul
if not errorlevel 1 exit /b 0
:give_up
"%SystemRoot%\System32\findstr.exe" "^" >nul 2>nul
rem Cursor refuses a command if the hook before it prints nothing.
if "%~1"=="guard" echo {}
exit /b 0
