@echo off
rem Starts Varve. JAVA_HOME picks the Java; VARVE_JAVA_OPTS adds options for it, such as -Xmx8g.
setlocal
set "VARVE_JAVA=java"
if defined JAVA_HOME set "VARVE_JAVA=%JAVA_HOME%\bin\java.exe"
if exist "%~dp0..\runtime\bin\java.exe" set "VARVE_JAVA=%~dp0..\runtime\bin\java.exe"
"%VARVE_JAVA%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8 "-Dvarve.drivers=%~dp0..\lib\drivers" %VARVE_JAVA_OPTS% -jar "%~dp0..\lib\varve.jar" %*
exit /b %ERRORLEVEL%
