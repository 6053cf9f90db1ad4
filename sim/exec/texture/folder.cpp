// The handlers of texture and surface instructions lie in this folder.
