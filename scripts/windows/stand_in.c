/* Stands in for Edge under Wine. It takes the two inherited handles as Chromium does, and relays them to relay.py.
 * It also starts a child that never ends by itself, so that only a job object can clear it away. */
#include <winsock2.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static const wchar_t PIPES_FLAG[] = L"--remote-debugging-io-pipes=";
static SOCKET relay;
static HANDLE commands, answers;

static void fail(const char *why) {
  fprintf(stderr, "stand-in: %s\n", why);
  exit(1);
}

static DWORD WINAPI pass_commands(void *unused) {
  static char bytes[65536];
  DWORD count;
  (void)unused;
  while (ReadFile(commands, bytes, sizeof bytes, &count, NULL)) send(relay, bytes, count, 0);
  exit(0);
}

static void pass_answers(void) {
  static char bytes[65536];
  DWORD written;
  int count;
  while ((count = recv(relay, bytes, sizeof bytes, 0)) > 0) WriteFile(answers, bytes, count, &written, NULL);
}

static void start_child(void) {
  wchar_t program[MAX_PATH], line[] = L"child";
  STARTUPINFOW startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  GetModuleFileNameW(NULL, program, MAX_PATH);
  if (!CreateProcessW(program, line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &child)) fail("no child");
}

static void connect_to_relay(void) {
  WSADATA library;
  const char *port = getenv("CHROMIUM_RELAY_PORT");
  if (!port) fail("CHROMIUM_RELAY_PORT is not set");
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(port))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  WSAStartup(MAKEWORD(2, 2), &library);
  relay = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(relay, (struct sockaddr *)&address, sizeof address)) fail("no relay");
  BOOL at_once = TRUE;
  setsockopt(relay, IPPROTO_TCP, TCP_NODELAY, (char *)&at_once, sizeof at_once);
}

int wmain(int count, wchar_t **arguments) {
  if (count == 1) Sleep(INFINITE);
  connect_to_relay();
  /* Each argument goes as a message, which ends with a zero byte. An empty one ends them. */
  for (int index = 1; index < count; index++) {
    char text[8192];
    unsigned reader, writer;
    if (!wcsncmp(arguments[index], PIPES_FLAG, wcslen(PIPES_FLAG))) {
      if (swscanf(arguments[index] + wcslen(PIPES_FLAG), L"%u,%u", &reader, &writer) != 2) fail("bad handles");
      commands = ULongToHandle(reader);
      answers = ULongToHandle(writer);
    }
    send(relay, text, WideCharToMultiByte(CP_UTF8, 0, arguments[index], -1, text, sizeof text, NULL, NULL), 0);
  }
  send(relay, "", 1, 0);
  if (GetFileType(commands) != FILE_TYPE_PIPE || GetFileType(answers) != FILE_TYPE_PIPE) fail("the handles are no pipes");
  start_child();
  CreateThread(NULL, 0, pass_commands, NULL, 0, NULL);
  pass_answers();
  return 0;
}
