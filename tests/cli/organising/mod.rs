mod labels;
mod manual_only;
mod tidy;
