// Asks the window with the given id to close, as a window manager's close button does.
#include <X11/Xlib.h>
#include <stdlib.h>

int main(int count, char **arguments) {
  Display *display = XOpenDisplay(NULL);
  XEvent event = {.xclient = {
                      .type = ClientMessage,
                      .window = strtoul(arguments[1], NULL, 10),
                      .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                      .format = 32,
                      .data.l = {XInternAtom(display, "WM_DELETE_WINDOW", False)},
                  }};
  XSendEvent(display, event.xclient.window, False, NoEventMask, &event);
  return XCloseDisplay(display);
}
