// Stands in for a screenshot tool: holds the given image in the clipboard.
#include <gtk/gtk.h>

int main(int count, char **arguments) {
  gtk_init(NULL, NULL);
  gtk_clipboard_set_image(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), gdk_pixbuf_new_from_file(arguments[1], NULL));
  gdk_display_sync(gdk_display_get_default());
  g_file_set_contents("copied", "", 0, NULL);
  gtk_main();
}
