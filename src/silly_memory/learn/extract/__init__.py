"""Finding the lasting clause in a prompt. Pure: nothing here touches the store."""
